import type { JSX } from "preact";
import { useQuery } from "../api/query";
import type { Release } from "../api/types";
import { Card } from "../components/Layout";
import { Loaded } from "../components/Status";

/** A visual page as a picture: the stored version that has a hash, or else the page with its draft. */
export function PagePicture({ file, sha256, words }: { file: string; sha256?: string; words: string }): JSX.Element {
  const query = useQuery("draw_page", { file, sha256 });
  return (
    <figure class="page-picture">
      <Loaded query={query}>{({ image }) => <img src={image} alt={`${file}, drawn`} />}</Loaded>
      <figcaption>{words}</figcaption>
    </figure>
  );
}

/** Shows each visual page that a release writes, before and after, or that it exports. */
export function ReleasedPages({ release }: { release: Release }): JSX.Element {
  const isPage = ({ path }: { path: string }): boolean => /\.scene\.json$/i.test(path);
  const exported = release.purpose === "page" ? release.sources.find(isPage) : undefined;
  return (
    <>
      {exported && (
        <Card title={exported.path}>
          <PagePicture file={exported.path} sha256={exported.hash} words="What is exported" />
        </Card>
      )}
      {release.steps.filter(isPage).map((step) => (
        <Card key={step.path} title={step.path}>
          <div class="page-pictures">
            {step.old && <PagePicture file={step.path} sha256={step.old} words="Before" />}
            {step.new && <PagePicture file={step.path} sha256={step.new} words="After" />}
          </div>
        </Card>
      ))}
    </>
  );
}
