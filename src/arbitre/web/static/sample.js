import "./stepping.js";
import { busy, follow, on, valuesOf } from "./server.js";

const NAME = "arbitre.reviewer";
const name = document.querySelector("[name=reviewer]");

on("input", "[name=reviewer]", (box) => localStorage.setItem(NAME, box.value));
on("submit", "#statement form", (form) => busy(form.querySelector("button"), () => follow(form.action, valuesOf(form))));
if (name) name.value = localStorage.getItem(NAME) ?? "";
