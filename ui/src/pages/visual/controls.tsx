// The editor's small controls.
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { type Look, paint } from "./Drawing";

export function Group({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <fieldset class="visual-group" aria-label={label}>
      {children}
    </fieldset>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="visual-section">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

interface ToggleProps {
  icon: LucideIcon;
  label: string;
  on: boolean;
  onClick: (event: MouseEvent) => void;
}

export function Toggle({ icon: Icon, label, on, onClick }: ToggleProps): JSX.Element {
  return (
    <button
      type="button"
      class="button quiet icon-only"
      aria-label={label}
      title={label}
      aria-pressed={on}
      onClick={onClick}
    >
      <Icon size={16} aria-hidden="true" />
    </button>
  );
}

interface NumberFieldProps {
  label: string;
  value: number;
  min: number;
  max: number;
  onChange: (value: number) => void;
}

/** Takes effect on Enter or on leaving it. What is out of range is brought into it. */
export function NumberField({ label, value, min, max, onChange }: NumberFieldProps): JSX.Element {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const commit = ({ currentTarget: { valueAsNumber } }: { currentTarget: HTMLInputElement }): void => {
    setTyped(undefined);
    if (Number.isFinite(valueAsNumber)) onChange(Math.min(Math.max(valueAsNumber, min), max));
  };
  return (
    <div class="field visual-number">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="number"
        step="any"
        value={typed ?? value}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={commit}
      />
    </div>
  );
}

const brandColours = {
  deep: "Deep accent",
  accent: "Accent",
  tint: "Pale accent",
  ink: "Ink",
  muted: "Muted",
  rule: "Hairline",
  white: "White",
};

interface SwatchesProps {
  label: string;
  look: Look;
  value: string | undefined;
  /** Offers no colour at all. */
  optional?: boolean;
  onChange: (colour: string | undefined) => void;
}

/** The brand's colours, which follow the brand if it changes, and any other. */
export function Swatches({ label, look, value, optional, onChange }: SwatchesProps): JSX.Element {
  const choices = [...(optional ? [[undefined, "None"] as const] : []), ...Object.entries(brandColours)];
  const own = value !== undefined && !(value in brandColours);
  const picker = useRef<HTMLInputElement>(null);
  const shown = value ? paint(look, value) : "#ffffff";
  useEffect(() => {
    if (picker.current) picker.current.value = shown;
  }, [shown]);
  return (
    <fieldset class="visual-swatches">
      <legend>{label}</legend>
      {choices.map(([colour, name]) => (
        <button
          key={name}
          type="button"
          class={colour ? undefined : "none"}
          style={colour && { background: paint(look, colour) }}
          aria-label={`${label}: ${name}`}
          title={name}
          aria-pressed={colour === value}
          onClick={() => onChange(colour)}
        />
      ))}
      <label class={own ? "own" : undefined} style={own ? { background: shown } : undefined} title="Another colour">
        <input
          ref={picker}
          type="color"
          aria-label={`${label}: another colour`}
          onChange={(event) => onChange(event.currentTarget.value.slice(1).toUpperCase())}
        />
      </label>
    </fieldset>
  );
}
