import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

interface FieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  help?: ComponentChildren;
  /** Keeps the label for screen readers only. */
  bare?: boolean;
}

interface TextFieldProps extends FieldProps {
  type?: "text" | "search" | "password";
  placeholder?: string;
  /** Makes it a text area. */
  lines?: number;
  autofocus?: boolean;
  autocomplete?: "off" | "current-password" | "new-password";
}

function Labelled({
  id,
  label,
  help,
  bare,
  children,
}: FieldProps & { id: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="field">
      <label for={id} class={bare ? "unseen" : undefined}>
        {label}
      </label>
      {children}
      {help && <small id={`${id}-help`}>{help}</small>}
    </div>
  );
}

export function TextField(props: TextFieldProps): JSX.Element {
  const { value, onChange, help, type = "text", placeholder, lines, autofocus, autocomplete = "off" } = props;
  const id = useId();
  const shared = {
    id,
    value,
    placeholder,
    autofocus,
    autocomplete,
    spellcheck: false,
    "aria-describedby": help ? `${id}-help` : undefined,
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  return (
    <Labelled {...props} id={id}>
      {lines ? <textarea {...shared} rows={lines} /> : <input {...shared} type={type as "text"} />}
    </Labelled>
  );
}

/** Each choice is a value and its words. */
export type Choices = readonly (readonly [value: string, words: string])[];

export function Select(props: FieldProps & { choices: Choices }): JSX.Element {
  const id = useId();
  return (
    <Labelled {...props} id={id}>
      <select id={id} value={props.value} onChange={(event) => props.onChange(event.currentTarget.value)}>
        {props.choices.map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </Labelled>
  );
}

/** The choices of a filter: everything, and then each value that occurs. */
export function choicesOf(all: string, values: (string | undefined)[]): Choices {
  return [["", all], ...[...new Set(values)].flatMap((value) => (value ? [[value, value] as const] : []))];
}

interface CheckboxProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  /** Names a checkbox that has no words beside it. */
  label?: string;
  children?: ComponentChildren;
}

export function Checkbox({ checked, onChange, label, children }: CheckboxProps): JSX.Element {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={checked}
        aria-label={label}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {children && <span>{children}</span>}
    </label>
  );
}

/** A switch between a few views. */
export function Segmented({ label, value, onChange, choices }: FieldProps & { choices: Choices }): JSX.Element {
  return (
    <fieldset class="segmented" aria-label={label}>
      {choices.map(([choice, words]) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {words}
        </button>
      ))}
    </fieldset>
  );
}

export function Form({
  onSubmit,
  class: className = "stack",
  children,
}: {
  onSubmit: () => void;
  class?: string;
  children: ComponentChildren;
}): JSX.Element {
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form class={className} onSubmit={submit}>
      {children}
    </form>
  );
}

/** Returns a set with one member put in or taken out. */
export function toggled<Member>(set: ReadonlySet<Member>, member: Member, present: boolean): Set<Member> {
  const next = new Set(set);
  if (present) next.add(member);
  else next.delete(member);
  return next;
}
