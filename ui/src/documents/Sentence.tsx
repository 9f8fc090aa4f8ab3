import { ArrowRight } from "lucide-preact";
import type { JSX } from "preact";

interface SentenceProps {
  sentence: string;
  /** The figure to mark. */
  text: string;
  /** Where it is, in code points, if that is known. */
  offset?: number;
}

/** A sentence with its figure marked. Where it could be either of two, neither is. */
export function Sentence({ sentence, text, offset }: SentenceProps): JSX.Element {
  let at = [...sentence].slice(0, offset).join("").length;
  if (offset === undefined || !sentence.startsWith(text, at)) {
    at = sentence.indexOf(text) === sentence.lastIndexOf(text) ? sentence.indexOf(text) : -1;
  }
  if (at < 0 || !text) return <q>{sentence}</q>;
  return (
    <q>
      {sentence.slice(0, at)}
      <mark>{text}</mark>
      {sentence.slice(at + text.length)}
    </q>
  );
}

export function OldAndNew({ old, now }: { old: string; now: string }): JSX.Element {
  if (old === now) return <span class="old-new">{now}</span>;
  return (
    <span class="old-new">
      <del>{old}</del>
      <ArrowRight size={14} role="img" aria-label="becomes" />
      <ins>{now}</ins>
    </span>
  );
}
