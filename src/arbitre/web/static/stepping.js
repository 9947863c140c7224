import { onKeys, press } from "./keys.js";

onKeys({ j: press("[rel=next]"), k: press("[rel=prev]"), u: press("#up") });
