import { useState } from 'react';

/** What ties an input to its text. Some of Mantine's inputs pass the text, and others the event. */
interface Binding {
  value: string;
  onChange: (change: string | { target: { value: string } }) => void;
}

export function useFields<Fields extends Record<keyof Fields, string>>(
  initial: Fields,
): [Fields, (name: keyof Fields) => Binding, (fields: Fields) => void] {
  const [fields, setFields] = useState(initial);
  const bind = (name: keyof Fields): Binding => ({
    value: fields[name],
    onChange(change) {
      const text = typeof change === 'string' ? change : change.target.value;
      setFields((before) => ({ ...before, [name]: text }));
    },
  });
  return [fields, bind, setFields];
}

/** A field's text without the spaces that come with pasting. Unset if nothing is left. */
export function given(text: string): string | undefined {
  return text.trim() || undefined;
}
