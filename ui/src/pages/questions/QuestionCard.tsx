import type { JSX } from "preact";
import { count, sentence } from "../../app/words";
import { Segmented } from "../../components/Fields";
import { FileName } from "../../components/FileName";
import { CellGrid } from "../../documents/CellGrid";
import { Sentence } from "../../documents/Sentence";
import { answersLike, neighbours, type Question, type Scope } from "./alike";

interface QuestionCardProps {
  question: Question;
  position: string;
  /** The questions that an answer may spread to. */
  among: readonly Question[];
  chosen: number | undefined;
  scope: Scope;
  onScope: (scope: Scope) => void;
  onAnswer: (option: number) => void;
}

const asks: Record<string, string> = {
  version: "Which is the current workbook?",
  issued: "Has this document been issued?",
};

/** One question: the sentence and the options, beside the piece of the sheet. */
export function QuestionCard({
  question,
  position,
  among,
  chosen,
  scope,
  onScope,
  onAnswer,
}: QuestionCardProps): JSX.Element {
  const { examples, figures, options } = question;
  const cells = options.flatMap((option, i) => option.cells.map((cell) => ({ ...cell, tag: String(i + 1) })));
  const [inColumn, inTable] = [
    neighbours(among, question, "column").length,
    neighbours(among, question, "table").length,
  ];
  const title =
    figures.length > 1
      ? `Where do these ${figures.length} figures come from?`
      : `Where does ${examples[0]?.text} come from?`;
  const choices = [...options.map(({ label }, i) => ({ label, option: i + 1 })), { label: "None of these", option: 0 }];
  return (
    <>
      <section class="card stack question" aria-label="The question">
        <div aria-live="polite">
          <small>{position}</small>
          <h2>{asks[question.kind] ?? title}</h2>
          <p class="muted">{sentence(question.why)}</p>
        </div>
        {examples.map((figure) => (
          <div key={figure.id} class="quoted">
            <Sentence
              sentence={figure.sentence ?? figure.text}
              text={figure.text}
              offset={figure.sentence_offset ?? 0}
            />
            <p class="place">
              <FileName file={figure.file} /> {figure.where}
            </p>
          </div>
        ))}
        {figures.length > examples.length && (
          <p class="muted">One answer also settles {count(figures.length - examples.length, "more figure")}.</p>
        )}
        {inTable > 1 && (
          <Segmented
            label="Answer for"
            value={scope}
            onChange={(to) => onScope(to as Scope)}
            choices={[
              ["figure", "This question"],
              ["column", `Its column (${inColumn})`],
              ["table", `Its table (${inTable})`],
            ]}
          />
        )}
        <ul class="options">
          {choices.map(({ label, option }) => (
            <li key={option}>
              <button type="button" aria-pressed={chosen === option} onClick={() => onAnswer(option)}>
                <kbd>{option}</kbd>
                <span>
                  {label}
                  {scope !== "figure" && (
                    <small>Answers {count(answersLike(among, question, option, scope).size, "question")}</small>
                  )}
                </span>
              </button>
            </li>
          ))}
        </ul>
      </section>
      {cells.length > 0 && (
        <div class="card stack question-cells">
          <CellGrid cells={cells} />
        </div>
      )}
    </>
  );
}
