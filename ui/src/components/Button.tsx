import { LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { type Destination, go, href } from "../app/router";

type Kind = "primary" | "plain" | "quiet" | "danger";

interface ButtonProps {
  kind?: Kind;
  icon?: LucideIcon;
  /** Names a button that shows only its icon. */
  label?: string;
  busy?: boolean;
  disabled?: boolean;
  submit?: boolean;
  /** Takes the focus when its dialog opens. */
  autofocus?: boolean;
  onClick?: () => void;
  children?: ComponentChildren;
}

/** It is never truly disabled, since that would drop the keyboard's focus. */
export function Button({
  kind = "plain",
  icon,
  label,
  busy,
  disabled,
  submit,
  autofocus,
  onClick,
  children,
}: ButtonProps): JSX.Element {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type={submit ? "submit" : "button"}
      class={`button ${kind}${children ? "" : " icon-only"}`}
      autofocus={autofocus}
      aria-label={label}
      title={label}
      aria-disabled={busy || disabled}
      onClick={(event) => (busy || disabled ? event.preventDefault() : onClick?.())}
    >
      {Icon && <Icon size={16} class={busy ? "spinning" : undefined} aria-hidden="true" />}
      {children}
    </button>
  );
}

interface LinkProps {
  to: Destination;
  /** Makes it look like a button of this kind. */
  kind?: Kind;
  class?: string;
  current?: boolean;
  children: ComponentChildren;
}

export function Link({ to, kind, class: className, current, children }: LinkProps): JSX.Element {
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  };
  return (
    <a
      href={href(to)}
      class={kind ? `button ${kind}` : className}
      aria-current={current ? "page" : undefined}
      onClick={follow}
    >
      {children}
    </a>
  );
}
