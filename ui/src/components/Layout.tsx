import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** The colours that carry meaning. Each always comes with words. */
export type Tone = "green" | "blue" | "purple" | "amber" | "red" | "grey";

interface PageProps {
  title: string;
  lead?: ComponentChildren;
  /** Goes above the title, such as a link back. */
  above?: ComponentChildren;
  actions?: ComponentChildren;
  /** Uses the whole window's width. */
  wide?: boolean;
  children: ComponentChildren;
}

/** A page's frame. Its heading takes the focus when it opens, so that the keyboard starts there. */
export function Page({ title, lead, above, actions, wide, children }: PageProps): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    document.title = `${title} · tieout`;
  }, [title]);
  return (
    <div class={wide ? "page wide" : "page"}>
      <header class="page-head">
        <div>
          {above}
          <h1 ref={heading} tabIndex={-1} class={title.length > 70 ? "long" : undefined}>
            {title}
          </h1>
          {lead && <p class="muted">{lead}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {/* A list may grow as the focus nears its end, so Tab alone would never get past it. */}
      <button
        type="button"
        class="button primary skip"
        onClick={() => document.querySelector<HTMLElement>(".action-bar :is(a, button, input)")?.focus()}
      >
        Skip to the actions
      </button>
      {children}
    </div>
  );
}

interface CardProps {
  title?: ComponentChildren;
  actions?: ComponentChildren;
  /** Leaves out the padding, for a table or a list of rows. */
  flush?: boolean;
  children: ComponentChildren;
}

export function Card({ title, actions, flush, children }: CardProps): JSX.Element {
  return (
    <section class="card">
      {title && (
        <header class="card-head">
          <h2>{title}</h2>
          {actions && <div class="row">{actions}</div>}
        </header>
      )}
      <div class={flush ? undefined : "card-body stack"}>{children}</div>
    </section>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

interface NoticeProps {
  tone: Tone;
  title?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

const noticeIcons: Partial<Record<Tone, LucideIcon>> = { green: CircleCheck, amber: TriangleAlert, red: CircleAlert };

export function Notice({ tone, title, actions, children }: NoticeProps): JSX.Element {
  const Icon = noticeIcons[tone] ?? Info;
  return (
    <div class={`notice ${tone}`}>
      <Icon size={18} aria-hidden="true" />
      <div class="notice-text">
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, actions, children }: EmptyProps): JSX.Element {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon size={24} aria-hidden="true" />
      </span>
      <h2>{title}</h2>
      {children && <p class="muted">{children}</p>}
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

/** Stays at the foot of the window, with a page's main action. */
export function ActionBar({ children }: { children: ComponentChildren }): JSX.Element {
  return <div class="action-bar">{children}</div>;
}

/** Names and their values. A pair with no value is left out. */
export function Facts({ pairs }: { pairs: [string, ComponentChildren][] }): JSX.Element {
  return (
    <dl class="facts">
      {pairs
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Lets something wide scroll sideways, by keyboard too. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can only scroll what it can reach
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
