import "./stepping.js";
import { fillNames } from "./reviewer.js";
import { busy, follow, on, valuesOf } from "./server.js";

on("submit", "#statement form", (form) => busy(form.querySelector("button"), () => follow(form.action, valuesOf(form))));
fillNames();
