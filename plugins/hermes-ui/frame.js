/** @typedef {(path: string, body?: object) => Promise<any>} Backend A call of plugin_api.py: a POST if it has a body. */
/** @typedef {{ route?: string, theme?: string, height: string }} FrameProps */

// The frame starts as this, and is then sent the page, which may be longer than an address can be.
const loader = `data:text/html,${encodeURIComponent(`<script>
addEventListener("message", ({ source, data }) => {
  if (source !== parent || data.tieout !== "page") return;
  document.open();
  document.write(data.html);
  document.close();
});
parent.postMessage({ tieout: "loader" }, "*");
</script>`)}`;

/**
 * Makes the component that shows tieout's page, in a frame with no origin, and relays its requests.
 * @param {any} React
 * @param {Backend} backend
 * @param {any} Frame The host's element for a frame.
 */
export function framedPage(React, backend, Frame) {
  /** @param {FrameProps} props */
  return function TieoutPage({ route, theme, height }) {
    const frame = React.useRef(null);
    const [ready, setReady] = React.useState(false);
    const [failure, setFailure] = React.useState("");
    /** @param {object} message */
    const tell = (message) => frame.current?.contentWindow?.postMessage(message, "*");

    React.useLayoutEffect(() => {
      /** @param {MessageEvent} event */
      const listen = async ({ source, data }) => {
        if (!source || source !== frame.current?.contentWindow) return;
        if (data?.tieout === "loader") {
          setReady(false);
          const page = await backend("/page").catch((error) => ({ error: String(error) }));
          if (page.html) tell({ tieout: "page", html: page.html });
          else setFailure(page.error);
        } else if (data?.tieout === "ready") {
          setReady(true);
        } else if (data?.tieout === "request") {
          const { id, method, path, headers, body } = data;
          const reply = await backend("/relay", { method, path, headers, body }).catch(() => ({ status: 0 }));
          tell({ tieout: "reply", id, ...reply });
        }
      };
      window.addEventListener("message", listen);
      return () => window.removeEventListener("message", listen);
    }, []);
    React.useEffect(() => void (ready && tell({ tieout: "host", theme })), [ready, theme]);
    React.useEffect(() => void (ready && tell({ tieout: "host", route })), [ready, route]);

    if (failure) {
      return React.createElement(
        "div",
        { role: "alert", style: { padding: 24, maxWidth: 640, textTransform: "none" } },
        React.createElement("p", null, `tieout cannot be shown: ${failure}.`),
        React.createElement(
          "button",
          { type: "button", style: { marginTop: 12, textDecoration: "underline" }, onClick: () => setFailure("") },
          "Try again",
        ),
      );
    }
    return React.createElement(Frame, {
      ref: frame,
      src: loader,
      title: "tieout",
      sandbox: "allow-scripts allow-forms",
      style: { display: "block", width: "100%", height, border: 0, borderRadius: 6 },
    });
  };
}
