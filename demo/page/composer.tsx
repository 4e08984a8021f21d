import { useEffect, useRef, useState } from 'preact/hooks';
import type { Captions } from '../preview/captions.ts';
import type { Suggestion, Upload } from '../preview/protocol.ts';
import { type Act, post, readUpload } from './connection.tsx';

interface Props {
  channel: string;
  hint: string;
  captions: Captions;
  act: Act;
}

export function Composer({ channel, hint, captions, act }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [line, setLine] = useState('');
  const [file, setFile] = useState<Upload>();
  const suggestions = useSuggestions(line, channel);

  async function send(event: Event) {
    event.preventDefault();
    if (!line.trim() && !file) return;
    setLine('');
    setFile(undefined);
    if (!(await act({ type: 'send', channel, line, file })).error) return;
    // What was refused comes back, to be put right.
    setLine(line);
    setFile(file);
  }

  function pick(suggestion: Suggestion) {
    setLine(suggestion.line);
    input.current?.focus();
  }

  function completeOnTab(event: KeyboardEvent) {
    if (event.key !== 'Tab' || event.shiftKey || !suggestions[0]) return;
    event.preventDefault();
    pick(suggestions[0]);
  }

  async function attach(picker: HTMLInputElement) {
    const picked = picker.files?.[0];
    if (picked) setFile(await readUpload(picked));
    picker.value = '';
  }

  return (
    <footer>
      <nav aria-label={captions.suggestions}>
        {suggestions.map((suggestion) => (
          <button key={suggestion.line} type="button" onClick={() => pick(suggestion)}>
            {suggestion.label} <small>{suggestion.hint}</small>
          </button>
        ))}
      </nav>
      {file && (
        <button type="button" class="attachment" onClick={() => setFile(undefined)}>
          📎 {file.name} ✕
        </button>
      )}
      <form onSubmit={send}>
        <label class="attach">
          +<input type="file" aria-label={captions.attach} onChange={({ currentTarget }) => attach(currentTarget)} />
        </label>
        <input
          ref={input}
          type="text"
          aria-label={captions.message}
          autocomplete="off"
          placeholder={hint}
          value={line}
          onInput={({ currentTarget }) => setLine(currentTarget.value)}
          onKeyDown={completeOnTab}
        />
        <button type="submit" class="primary" aria-label={captions.send}>
          ↑
        </button>
      </form>
    </footer>
  );
}

/** An answer that arrives after the next keystroke is dropped. */
function useSuggestions(line: string, channel: string) {
  const [suggestions, setSuggestions] = useState<Suggestion[]>([]);
  useEffect(() => {
    if (!line.startsWith('/')) return setSuggestions([]);
    let isCurrent = true;
    post({ type: 'suggest', channel, line }, '').then(
      (reaction) => isCurrent && setSuggestions(reaction.suggestions ?? []),
    );
    return () => {
      isCurrent = false;
    };
  }, [line, channel]);
  return suggestions;
}
