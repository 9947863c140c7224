language: en
voice: warm
pass_mark: 3
