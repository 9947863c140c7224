language: en
