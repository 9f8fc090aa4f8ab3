// The real pages, and a list of what could not be marked on them.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Schema } from "../../api/types";
import { capital, count, sentence } from "../../app/words";
import { Paged } from "../../components/Paged";
import { classOf, isChange, lookOf, type Mark, Sign } from "./marks";
import { Pair } from "./Pair";
import { Paper, type Patch } from "./Paper";
import { SectionText } from "./TextView";
import { type Choice, slideOf, type Version } from "./version";

/** A version with its pages. */
export interface Drawn {
  version: Version;
  program: string;
  pages: Schema["ReviewPage"][];
  patchesByPage: Map<number, Patch[]>;
  /** Why each mark that cannot be seen cannot, by its id. */
  unplaced: Map<string, string>;
}

const notes = "speaker notes";

export function drawnOf(version: Version, { program, pages, marks }: Schema["DrawnPages"]): Drawn {
  const placed: (Patch & { page: number })[] = [];
  const unplaced = new Map<string, string>();
  for (const { id, rects, unplaced: why } of marks) {
    const mark = version.marksById.get(id);
    if (!mark) continue;
    placed.push(...rects.map((rect) => ({ mark, ...rect })));
    // Notes are shown as text under their slide, with their marks.
    if (why && version.sectionByParagraph.get(mark.paragraph)?.kind !== notes) unplaced.set(id, why);
  }
  return { version, program, pages, patchesByPage: Map.groupBy(placed, ({ page }) => page), unplaced };
}

/** How many things change on each page. On a slide, that includes those that could not be marked. */
function changesByPage(drawings: readonly Drawn[]): Map<number, Set<string>> {
  const changes = new Map<number, Set<string>>();
  const add = (page: number, mark: Mark): void => {
    if (isChange(mark)) changes.set(page, (changes.get(page) ?? new Set<string>()).add(mark.id));
  };
  for (const { version, patchesByPage } of drawings) {
    for (const mark of version.marks) add(slideOf(version, mark.paragraph), mark);
    for (const [page, patches] of patchesByPage) for (const { mark } of patches) add(page, mark);
  }
  return changes;
}

interface PagesViewProps {
  drawings: readonly Drawn[];
  unit: "slide" | "page";
  choice: Choice;
  onlyChanged: boolean;
}

export function PagesView({ drawings, unit, choice, onlyChanged }: PagesViewProps): JSX.Element {
  const changes = useMemo(() => changesByPage(drawings), [drawings]);
  const last = Math.max(...drawings.map(({ pages }) => pages.length));
  const holdsChoice = (page: number): boolean =>
    drawings.some(({ patchesByPage }) => patchesByPage.get(page)?.some(({ mark }) => mark.id === choice.mark));
  const pages = Array.from({ length: last }, (_, i) => i + 1).filter(
    (page) => !onlyChanged || changes.has(page) || holdsChoice(page),
  );
  return (
    <div class="review-pages">
      <Unplaced drawings={drawings} choice={choice} />
      {pages.map((page) => (
        <Pair
          key={page}
          title={`${capital(unit)} ${page}`}
          hidden={drawings[0]?.version.sections.find(({ slide }) => slide === page)?.hidden}
          overflows={drawings.some(({ pages: sizes }) => sizes[page - 1]?.overflow)}
          changes={changes.get(page)?.size ?? 0}
        >
          {drawings.map(({ version, pages: sizes, patchesByPage }, side) => {
            const size = sizes[page - 1];
            return (
              <div key={side} class="review-side">
                {size ? (
                  <Paper
                    version={version}
                    page={page}
                    size={size}
                    name={`${capital(unit)} ${page} ${version.time}. The text view has its words.`}
                    patches={patchesByPage.get(page) ?? []}
                    choice={choice}
                  />
                ) : (
                  <p class="review-no-page">{`There is no ${unit} ${page} ${version.time}.`}</p>
                )}
                {version.sections
                  .filter(({ slide, kind }) => slide === page && kind === notes)
                  .map((section, i) => (
                    <SectionText key={i} version={version} section={section} choice={choice} />
                  ))}
              </div>
            );
          })}
        </Pair>
      ))}
    </div>
  );
}

function Unplaced({ drawings, choice }: Pick<PagesViewProps, "drawings" | "choice">): JSX.Element | null {
  const byId = new Map(
    drawings.flatMap(({ version, unplaced }) =>
      [...unplaced].map(([id, why]) => [id, { mark: version.marksById.get(id) as Mark, why }] as const),
    ),
  );
  const items = [...byId.values()];
  if (items.length === 0) return null;
  const changing = items.filter(({ mark }) => isChange(mark)).length;
  return (
    <details class="card review-unplaced">
      <summary>
        {count(items.length, "mark has", "marks have")} no place on these pages
        {changing > 0 && `, including ${count(changing, "change")}`}
      </summary>
      <Paged items={items} step={20} manual>
        {(shown) => (
          <ul class="rows links">
            {shown.map(({ mark, why }) => (
              <li key={mark.id}>
                <button type="button" aria-current={mark.id === choice.mark} onClick={() => choice.chooseMark(mark.id)}>
                  <span class={classOf(lookOf(mark))} title={lookOf(mark).words}>
                    {mark.text}
                    <Sign look={lookOf(mark)} />
                  </span>
                  <span class="grow">
                    {capital(mark.where)}
                    <small>{sentence(why)}</small>
                  </span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </details>
  );
}
