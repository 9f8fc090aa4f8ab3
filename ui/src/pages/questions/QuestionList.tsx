import { ChevronLeft, ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { capital, number } from "../../app/words";
import { Button } from "../../components/Button";
import { Badge, Card } from "../../components/Layout";
import type { Question } from "./alike";

interface QuestionListProps {
  questions: readonly Question[];
  at: number;
  answers: ReadonlyMap<string, number>;
  onChoose: (question: Question | undefined) => void;
}

const pageSize = 10;

/** The page of the list that holds the current question. */
export function QuestionList({ questions, at, answers, onChoose }: QuestionListProps): JSX.Element | null {
  if (questions.length < 2) return null;
  const first = at - (at % pageSize);
  const shown = questions.slice(first, first + pageSize);
  const paging = (
    <>
      <Button
        kind="quiet"
        icon={ChevronLeft}
        label="Earlier questions"
        disabled={first === 0}
        onClick={() => onChoose(questions[first - pageSize])}
      />
      <Button
        kind="quiet"
        icon={ChevronRight}
        label="Later questions"
        disabled={!questions[first + pageSize]}
        onClick={() => onChoose(questions[first + pageSize])}
      />
    </>
  );
  return (
    <Card
      title={`${number(first + 1)} to ${number(first + shown.length)} of ${number(questions.length)}`}
      actions={paging}
      flush
    >
      <ul class="rows links">
        {shown.map((question) => {
          const [figure, answer] = [question.examples[0], answers.get(question.id)];
          return (
            <li key={question.id}>
              <button type="button" aria-current={question === questions[at]} onClick={() => onChoose(question)}>
                <b class="row-label">{figure?.text ?? "Files"}</b>
                <span class="grow muted">{figure ? `${figure.file}, ${figure.where}` : capital(question.why)}</span>
                {answer !== undefined && (
                  <Badge tone={answer ? "green" : "grey"}>{answer ? `Option ${answer}` : "None"}</Badge>
                )}
              </button>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
