import { useLayoutEffect } from "preact/hooks";
import { dialogIsOpen } from "../components/Dialog";

/** Reports whether what has the focus has its own use for a key. */
function takesKey(target: EventTarget | null, key: string): boolean {
  if (!(target instanceof Element) || key === "escape") return false;
  return target.matches(`input:not([type=checkbox]), select, textarea${key.startsWith("arrow") ? ", .scroller" : ""}`);
}

/** Makes single keys, named in lower case, act outside any field or dialog. Only some go on while they are held down. */
export function useShortcuts(repeating: string[], actions: Record<string, () => unknown>): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const key = event.key?.toLowerCase(); // a browser that fills in a field names no key
      const action = actions[key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey || dialogIsOpen()) return;
      if (takesKey(event.target, key) || (event.repeat && !repeating.includes(key))) return;
      event.preventDefault();
      action();
    };
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  });
}
