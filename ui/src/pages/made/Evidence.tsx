import type { JSX } from "preact";
import { sentence } from "../../app/words";
import { Dialog, showDialog } from "../../components/Dialog";
import { Badge, Card, Facts } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { type Figure, proofOf, proofs } from "./words";

export function showEvidence(figure: Figure): void {
  const { tone, words } = proofOf(figure);
  const backed = figure.status !== "not_verified";
  void showDialog((close) => (
    <Dialog title={figure.text} onClose={close}>
      <p>
        <Badge tone={tone}>{words}</Badge> {sentence(figure.reason ?? "")}
      </p>
      <Facts
        pairs={[
          ["The file says", figure.context && <q>{figure.context}</q>],
          ["Where", figure.where],
          ["Calculation", figure.formula],
          [backed ? "Source" : "Nearest source", figure.source],
          ["Read with", figure.tool],
          ["Excerpt", figure.excerpt && <blockquote class="made-excerpt">{figure.excerpt}</blockquote>],
        ]}
      />
    </Dialog>
  ));
}

/** A file's checked figures, the doubtful ones first. */
export function FiguresCard({ figures }: { figures: Figure[] }): JSX.Element | null {
  if (figures.length === 0) return null;
  const groups = Object.values(proofs)
    .map((look) => ({ look, own: figures.filter((figure) => proofOf(figure) === look) }))
    .filter(({ own }) => own.length > 0);
  return (
    <Card title="Figures" flush>
      <p class="made-head row">
        {groups.map(({ look, own }) => (
          <Badge key={look.words} tone={look.tone}>
            {own.length} {look.words.toLowerCase()}
          </Badge>
        ))}
      </p>
      <Paged items={groups.flatMap(({ own }) => own)} step={8} manual>
        {(shown) => (
          <ul class="rows links">
            {shown.map((figure, i) => (
              <li key={i}>
                <button type="button" onClick={() => showEvidence(figure)}>
                  <span class="grow">
                    <b class={`made-figure ${proofOf(figure).tone} ${proofOf(figure).line}`}>{figure.text}</b>
                    <small class="made-clipped">
                      {proofOf(figure).words} · {figure.status === "supported" ? figure.source : figure.context}
                    </small>
                  </span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}
