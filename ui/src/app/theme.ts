import { effect, signal } from "@preact/signals";
import { recall, remember } from "./storage";

/** "light", "dark", or "" for the system's. */
export const theme = signal(recall("theme"));

effect(() => {
  document.documentElement.style.colorScheme = theme.value;
  remember("theme", theme.value);
});
