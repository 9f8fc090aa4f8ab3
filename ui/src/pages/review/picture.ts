// A page's picture is asked for only while the page is in or near the window.
import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../../api/client";
import { type Failure, failureOf } from "../../api/failure";
import { versions } from "../../api/live";
import type { Schema } from "../../api/types";

type Picture = Schema["PagePicture"];

/** Pictures by drawing, page and width, the last used last. A drawing never changes. */
const kept = new Map<string, Promise<Picture>>();
const mostKept = 40;

function pictureOf(input: Schema["PictureInput"]): Promise<Picture> {
  const key = JSON.stringify(input);
  const picture = kept.get(key) ?? call("review_picture", input, { quiet: true });
  picture.catch(() => kept.delete(key));
  kept.delete(key);
  kept.set(key, picture);
  if (kept.size > mostKept) kept.delete(kept.keys().next().value ?? "");
  return picture;
}

/** How many pixels wide to draw an element, in steps so that resizing seldom asks again; 0 while it is far away. */
function useWidthWanted(element: RefObject<HTMLElement | null>): number {
  const [near, setNear] = useState(false);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    if (!element.current) return;
    const approach = new IntersectionObserver((seen) => setNear(seen.at(-1)?.isIntersecting ?? false), {
      root: document, // in a frame, the margin counts only against a root of its own
      rootMargin: "75% 0px",
    });
    const size = new ResizeObserver(([seen]) => {
      const [step, least, most] = [400, 800, 2400];
      const pixels = (seen?.contentRect.width ?? 0) * Math.max(1.5, devicePixelRatio);
      setWidth(Math.min(most, Math.max(least, Math.ceil(pixels / step) * step)));
    });
    approach.observe(element.current);
    size.observe(element.current);
    return () => {
      approach.disconnect();
      size.disconnect();
    };
  }, [element]);
  return near ? width : 0;
}

interface Pictured {
  near: boolean;
  picture?: Picture;
  error?: Failure;
}

export function usePicture(element: RefObject<HTMLElement | null>, sha256: string, page: number): Pictured {
  const width = useWidthWanted(element);
  const [got, setGot] = useState<Omit<Pictured, "near"> & { sha256: string }>();
  const attempt = got?.error ? versions.documents.value : 0;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a refresh tries a failed picture again
  useEffect(() => {
    if (width === 0) return setGot(undefined);
    let wanted = true;
    const ask = (): Promise<unknown> =>
      pictureOf({ sha256, page, width }).then(
        (picture) => wanted && setGot({ sha256, picture }),
        (thrown) => wanted && setGot({ sha256, error: failureOf(thrown) }),
      );
    // A page that is only scrolled past is not drawn.
    const timer = setTimeout(ask, kept.has(JSON.stringify({ sha256, page, width })) ? 0 : 80);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [sha256, page, width, attempt]);
  return { near: width > 0, ...(got?.sha256 === sha256 && got) };
}
