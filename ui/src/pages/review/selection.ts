// Turns what is selected and clicked in built-in text into a choice.
import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Choice, length, type Version, type Words } from "./version";

function closest(node: Node | EventTarget | null, selector: string): HTMLElement | null {
  const element = node instanceof Element ? node : node instanceof Node ? node.parentElement : null;
  return element?.closest<HTMLElement>(selector) ?? null;
}

/** The selected words, cut to the paragraph that they start in, and less the spaces at their ends. */
function selectedWords(stage: HTMLElement): (Words & { time?: string }) | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  const paragraph = closest(range.startContainer, "[data-paragraph]");
  if (!paragraph || !stage.contains(paragraph)) return undefined;
  const before = new Range();
  before.selectNodeContents(paragraph);
  const own = before.cloneRange();
  before.setEnd(range.startContainer, range.startOffset);
  own.setStart(range.startContainer, range.startOffset);
  if (paragraph.contains(range.endContainer)) own.setEnd(range.endContainer, range.endOffset);
  const text = own.toString();
  if (!text.trim()) return undefined;
  const start = length(before.toString()) + length(text) - length(text.trimStart());
  const time = closest(paragraph, "[data-time]")?.dataset.time;
  return { paragraph: Number(paragraph.dataset.paragraph), start, end: start + length(text.trim()), time };
}

export function useTextChoices(
  stage: RefObject<HTMLElement | null>,
  versions: readonly Version[],
  choice: Choice,
): void {
  const latest = useRef({ versions, choice });
  latest.current = { versions, choice };
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    let dragging = false;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const takeSelection = (): boolean => {
      const words = stage.current ? selectedWords(stage.current) : undefined;
      const version = latest.current.versions.find(({ time }) => time === words?.time);
      if (words && version) latest.current.choice.chooseWords(words, version);
      return version !== undefined;
    };
    const takeMark = (event: Event): void => {
      const id = closest(event.target, ".review-section [data-mark]")?.dataset.mark;
      if (id) latest.current.choice.chooseMark(id);
    };
    const noteButtons = (event: MouseEvent): void => {
      dragging = event.buttons !== 0;
    };
    document.addEventListener("mousedown", noteButtons, { signal });
    document.addEventListener("mouseup", noteButtons, { signal });
    stage.current?.addEventListener("click", (event) => takeSelection() || takeMark(event), { signal });
    stage.current?.addEventListener("keydown", (event) => event.key === "Enter" && takeMark(event), { signal });
    // A finger and the keyboard select with no click at the end.
    const whenSettled = (): void => {
      clearTimeout(timer);
      if (!dragging) timer = setTimeout(takeSelection, 400);
    };
    document.addEventListener("selectionchange", whenSettled, { signal });
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [stage]);
}
