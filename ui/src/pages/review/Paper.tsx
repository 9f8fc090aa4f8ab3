// One drawn page: its picture, the marks over it, and words to pick from it.
import { RefreshCw } from "lucide-preact";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { refresh } from "../../api/live";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { ErrorNote } from "../../components/Status";
import { classOf, lookOf, type Mark } from "./marks";
import { usePicture } from "./picture";
import type { Choice, Version, Words } from "./version";

type Word = Schema["ReviewWord"];

/** One rectangle of a mark. */
export interface Patch {
  mark: Mark;
  box: number[];
}

interface PaperProps {
  version: Version;
  page: number;
  size: Schema["ReviewPage"];
  name: string;
  patches: readonly Patch[];
  choice: Choice;
}

export function Paper({ version, page, size, name, patches, choice }: PaperProps): JSX.Element {
  const paper = useRef<HTMLDivElement>(null);
  const { near, picture, error } = usePicture(paper, version.sha256, page);
  const words = picture?.words ?? [];
  const height = size.height + (size.overflow ?? 0);
  const [drag, setDrag] = useState<{ from: Word; to?: Word }>();

  const pointOf = (event: MouseEvent): Point => {
    const { left, top, width } = paper.current?.getBoundingClientRect() ?? new DOMRect(0, 0, 1, 1);
    return [((event.clientX - left) * size.width) / width, ((event.clientY - top) * size.width) / width];
  };
  const press = (event: PointerEvent): void => {
    const from = event.pointerType === "touch" || event.button !== 0 ? undefined : nearest(words, pointOf(event), 8);
    setDrag(from && { from });
  };
  const move = (event: PointerEvent): void => {
    if (event.buttons === 0) setDrag(undefined); // it was let go elsewhere
    if (!drag || event.buttons === 0) return;
    const own = words.filter((word) => word.paragraph === drag.from.paragraph);
    const to = nearest(own, pointOf(event), Number.POSITIVE_INFINITY);
    if (to !== (drag.to ?? drag.from)) setDrag({ from: drag.from, to });
  };
  const click = (event: MouseEvent): void => {
    const [patch, word] = [nearest(patches, pointOf(event), 2), nearest(words, pointOf(event), 2)];
    if (drag?.to) choice.chooseWords(spanning(drag.from, drag.to), version);
    else if (patch) choice.chooseMark(patch.mark.id);
    else if (word) choice.chooseWords(spanning(word, word), version);
    setDrag(undefined);
  };

  const chosenWords = choice.words?.time === version.time ? choice.words : undefined;
  const picked = drag?.to ? spanning(drag.from, drag.to) : chosenWords;
  const isPicked = (word: Word): boolean =>
    word.paragraph === picked?.paragraph && word.start < picked.end && word.end > picked.start;
  return (
    <div ref={paper} class="review-paper" style={{ aspectRatio: size.width / height }} aria-busy={!picture && !error}>
      {picture && <img src={`data:image/png;base64,${picture.png}`} alt={name} />}
      {size.overflow && <div class="review-overflow" style={{ height: `${(100 * size.overflow) / height}%` }} />}
      {/* The keyboard and screen readers reach the same marks and words through the toolbar and the text view. */}
      <svg
        viewBox={`0 0 ${size.width} ${height}`}
        aria-hidden="true"
        onPointerDown={press}
        onPointerMove={move}
        onClick={click}
      >
        {words.filter(isPicked).map((word, i) => (
          <rect key={`w${i}`} class="review-picked" {...rectOf(word.box, 1.5)} data-chosen={!drag || undefined} />
        ))}
        {patches.map((patch, i) => {
          const chosen = patch.mark.id === choice.mark;
          return (chosen || (near && picture)) && <MarkOnPaper key={i} patch={patch} chosen={chosen} />;
        })}
      </svg>
      <ErrorNote
        error={error}
        actions={
          <Button icon={RefreshCw} onClick={refresh}>
            Try again
          </Button>
        }
      />
    </div>
  );
}

function MarkOnPaper({ patch: { mark, box }, chosen }: { patch: Patch; chosen: boolean }): JSX.Element {
  const look = lookOf(mark);
  const { x, y, width, height } = rectOf(box, 1);
  const radius = Math.min(7, Math.max(3.2, height * 0.3));
  return (
    <g class={classOf(look)} data-mark={mark.id} data-chosen={chosen || undefined}>
      <title>{look.words}</title>
      <rect x={x} y={y} width={width} height={height} rx={1.5} />
      {look.shape !== "box" && <path d={`M${x} ${y + height}h${width}`} />}
      {chosen && <rect class="ring" {...rectOf(box, 3.5)} rx={3.5} />}
      {look.sign && (
        <g class="sign" transform={`translate(${x + width + radius / 3} ${y}) scale(${radius / 16})`}>
          <circle r={16} />
          <look.sign x={-11} y={-11} size={22} strokeWidth={3.5} />
        </g>
      )}
    </g>
  );
}

type Point = [x: number, y: number];

function rectOf([left = 0, top = 0, right = 0, bottom = 0]: number[], margin: number) {
  const above = margin - 1; // a line's box already has room above and below its letters
  return { x: left - margin, y: top - above, width: right - left + 2 * margin, height: bottom - top + 2 * above };
}

/** The item whose box is nearest to a point, if it is within reach. Being on its line counts for more. */
function nearest<Item extends { box: number[] }>(
  items: readonly Item[],
  [x, y]: Point,
  reach: number,
): Item | undefined {
  let best: Item | undefined;
  let least = reach;
  for (const item of items) {
    const [left = 0, top = 0, right = 0, bottom = 0] = item.box;
    const distance = Math.max(left - x, x - right, 0) + 4 * Math.max(top - y, y - bottom, 0);
    if (distance < least) [best, least] = [item, distance];
  }
  return best;
}

function spanning(a: Word, b: Word): Words {
  return { paragraph: a.paragraph, start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) };
}
