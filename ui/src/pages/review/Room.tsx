// One document in the review room: the toolbar, the pages or text, and the panel for what is chosen.
import { ChevronDown, ChevronUp, PencilLine } from "lucide-preact";
import type { JSX, RefObject } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Schema } from "../../api/types";
import { route, setQuery } from "../../app/router";
import { useShortcuts } from "../../app/shortcuts";
import { count, number } from "../../app/words";
import { Button } from "../../components/Button";
import { Checkbox, Segmented } from "../../components/Fields";
import { Notice } from "../../components/Layout";
import { useDrawings } from "./drawings";
import { EditWords, findWords } from "./EditWords";
import { Legend } from "./Legend";
import { MarkDetails } from "./MarkDetails";
import { lookOf, type Mark } from "./marks";
import { PagesView } from "./PagesView";
import { Guide, Panel } from "./Panel";
import { useTextChoices } from "./selection";
import { TextView } from "./TextView";
import { ViewNote } from "./ViewNote";
import { type Choice, marksInOrder, versionOf } from "./version";

interface RoomProps {
  input: Schema["ReviewInput"];
  view: Schema["DocumentView"];
}

type Chosen = Pick<Choice, "mark" | "words">;

export function Room({ input, view }: RoomProps): JSX.Element {
  const { query } = route.value;
  const now = useMemo(() => view.now && versionOf(view.now, "now"), [view]);
  const after = useMemo(() => view.after && versionOf(view.after, "after"), [view]);
  const show = now && after ? (query.show ?? (view.kind === "powerpoint" && input.release ? "both" : "now")) : "";
  const versions = useMemo(
    () => [show === "after" ? undefined : now, show === "now" ? undefined : after].filter((v) => v !== undefined),
    [show, now, after],
  );
  const asText = query.view === "text" || view.obstacle !== undefined;
  const { drawings: ready, error } = useDrawings(input, { now, after }, versions, !asText);
  const drawings = asText ? undefined : ready;

  const [chosen, setChosen] = useState<Chosen>({ mark: query.figure });
  const [only, setOnly] = useState("");
  const [onlyChanged, setOnlyChanged] = useState(false);
  const choice: Choice = {
    ...chosen,
    chooseMark: (mark) => setChosen({ mark }),
    chooseWords: ({ paragraph, start, end }, { time }) => setChosen({ words: { paragraph, start, end, time } }),
  };
  const marks = useMemo(() => marksInOrder(versions), [versions]);
  const stops = useMemo(() => marks.filter(({ status }) => !only || status === only), [marks, only]);
  const mark = marks.find(({ id }) => id === chosen.mark);

  const stage = useRef<HTMLElement>(null);
  useTextChoices(stage, versions, choice);
  useChosenInView(stage, [chosen, show, drawings === undefined]);
  // Words are known by their offsets, which mean nothing in other bytes.
  // biome-ignore lint/correctness/useExhaustiveDependencies: see above
  useEffect(() => setChosen((was) => (was.words ? {} : was)), [now?.sha256, after?.sha256]);

  const step = (by: 1 | -1): void => setChosen({ mark: neighbour(marks, only, mark, by)?.id });
  const close = (): void => {
    setChosen({});
    getSelection()?.removeAllRanges();
    stage.current?.focus({ preventScroll: true });
  };
  const changeWords = async (): Promise<void> => {
    const words = now && (await findWords(now));
    if (!words) return;
    getSelection()?.removeAllRanges();
    if (show === "after") setQuery({ show: "now" });
    choice.chooseWords(words, now);
  };
  useShortcuts(["n", "p"], {
    n: () => step(1),
    p: () => step(-1),
    a: () => show && setQuery({ show: show === "after" ? "now" : "after" }),
    e: changeWords,
    escape: close,
  });

  const unit = view.kind === "powerpoint" ? "slide" : "page";
  const both = versions.length > 1;
  const place = mark ? stops.indexOf(mark) + 1 : 0;
  const common = { choice, onlyChanged: both && onlyChanged };
  return (
    <div class={`review ${unit}s${both ? " both" : ""}`}>
      <div class="review-bar">
        <div class="row">
          {show && <Segmented label="Time" value={show} onChange={(to) => setQuery({ show: to })} choices={times} />}
          {!view.obstacle && (
            <Segmented
              label="View"
              value={asText ? "text" : ""}
              onChange={(to) => setQuery({ view: to })}
              choices={[
                ["", unit === "slide" ? "Slides" : "Pages"],
                ["text", "Text"],
              ]}
            />
          )}
          {both && (
            <Checkbox checked={onlyChanged} onChange={setOnlyChanged}>
              {unit === "slide" || drawings ? `Only ${unit}s that change` : "Only parts that change"}
            </Checkbox>
          )}
          <div class="row review-steps">
            {now && (
              <Button kind="quiet" icon={PencilLine} onClick={changeWords}>
                Change words
              </Button>
            )}
            <span class="muted">
              {place ? `${number(place)} of ${number(stops.length)}` : count(stops.length, "mark")}
            </span>
            <Button icon={ChevronUp} label="Previous mark" disabled={stops.length === 0} onClick={() => step(-1)} />
            <Button icon={ChevronDown} label="Next mark" disabled={stops.length === 0} onClick={() => step(1)} />
          </div>
        </div>
        {marks.length > 0 && (
          <Legend
            marks={marks}
            only={only}
            onChange={(status) => {
              setOnly(status);
              if (status) setChosen({ mark: neighbour(marks, status, undefined, 1)?.id });
            }}
          />
        )}
      </div>
      <p class="unseen" role="status">
        {mark && `${mark.text}: ${lookOf(mark).words}. ${mark.where}`}
      </p>
      <section ref={stage} class="review-stage" aria-label="The document" tabIndex={-1}>
        <ViewNote program={drawings?.[0]?.program} chosen={asText} failure={view.obstacle ?? error} />
        {both && (
          <div class="review-sides review-times">
            {versions.map(({ time, file }) => (
              <p key={time}>
                <b>{time === "now" ? "Now" : "After"}</b> {file}
              </p>
            ))}
          </div>
        )}
        {drawings ? (
          <PagesView drawings={drawings} unit={unit} {...common} />
        ) : (
          <TextView versions={versions} {...common} />
        )}
      </section>
      {mark ? (
        <Panel title={mark.status === "reworded" ? "These words" : "This figure"} onClose={close}>
          <MarkDetails
            mark={mark}
            inRelease={Boolean(input.release)}
            unplaced={drawings?.map(({ unplaced }) => unplaced.get(mark.id)).find(Boolean)}
          />
        </Panel>
      ) : chosen.words ? (
        <Panel title="Change these words" onClose={close}>
          {now && chosen.words.time === "now" ? (
            <EditWords key={JSON.stringify(chosen.words)} version={now} words={chosen.words} onStaged={close} />
          ) : (
            <Notice tone="grey">These words are not in a file yet. Select words in the document as it is now.</Notice>
          )}
        </Panel>
      ) : (
        !both && <Guide canSwitch={Boolean(show)} canEdit={Boolean(now)} />
      )}
    </div>
  );
}

const times = [
  ["now", "Now"],
  ["after", "After"],
  ["both", "Side by side"],
] as const;

/** The next or previous mark that has a status, going round at the ends. */
function neighbour(marks: readonly Mark[], only: string, from: Mark | undefined, by: 1 | -1): Mark | undefined {
  const ordered = by > 0 ? marks : marks.toReversed();
  const at = from ? ordered.indexOf(from) + 1 : 0;
  return [...ordered.slice(at), ...ordered.slice(0, at)].find(({ status }) => !only || status === only);
}

/** Scrolls to what is chosen, unless it can be seen. A footer's figure is on every page, and any of them will do. */
function useChosenInView(stage: RefObject<HTMLElement | null>, when: unknown[]): void {
  useEffect(() => {
    const all = [...(stage.current?.querySelectorAll("[data-chosen]") ?? [])];
    const isSeen = (element: Element): boolean => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return Boolean(document.elementFromPoint(x + width / 2, y + height / 2)?.closest(".review-pair"));
    };
    if (!all.some(isSeen)) all[0]?.scrollIntoView({ block: "center", inline: "nearest" });
    // biome-ignore lint/correctness/useExhaustiveDependencies: the caller knows what moves the choice
  }, when);
}
