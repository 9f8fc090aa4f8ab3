import type { JSX } from "preact";
import { Badge } from "../../components/Layout";
import type { Answer } from "./answers";

export function AnswerBadge({ answer }: { answer: Answer }): JSX.Element {
  return <Badge tone={answer.tone}>{answer.words}</Badge>;
}
