// The one way out of the page. Served by tieout, it calls its own origin. Shown
// in another program's frame, it hands each request to that program.

export interface Request {
  method: "GET" | "POST";
  /** The path and query, from the server's root. */
  path: string;
  headers: Record<string, string>;
  /** JSON text, or null. */
  body: string | null;
}

export interface Reply {
  /** The HTTP status, or 0 if tieout could not be reached. */
  status: number;
  body: unknown;
}

/** What the program round a frame may tell the page. */
export interface HostNews {
  theme?: "light" | "dark";
  route?: string;
}

export const framed: boolean = window.parent !== window;

export function send(request: Request): Promise<Reply> {
  return framed ? relay(request) : fetchDirectly(request);
}

async function fetchDirectly({ path, ...init }: Request): Promise<Reply> {
  try {
    const response = await fetch(path, { ...init, credentials: "omit" });
    return { status: response.status, body: await response.json() };
  } catch {
    return { status: 0, body: null };
  }
}

const waiting = new Map<number, (reply: Reply) => void>();
let lastId = 0;

function relay(request: Request): Promise<Reply> {
  return new Promise((resolve) => {
    waiting.set(++lastId, resolve);
    // Whoever frames the page supplied its text, so there is no other origin to keep this from.
    window.parent.postMessage({ tieout: "request", id: lastId, ...request }, "*");
  });
}

/** Starts to listen to the frame's host, and tells it so. */
export function connectToHost(onNews: (news: HostNews) => void): void {
  window.addEventListener("message", ({ source, data }) => {
    if (source !== window.parent) return;
    if (data?.tieout === "host") onNews(data);
    if (data?.tieout === "reply") {
      waiting.get(data.id)?.({ status: data.status, body: data.body });
      waiting.delete(data.id);
    }
  });
  window.parent.postMessage({ tieout: "ready" }, "*");
}
