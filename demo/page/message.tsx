import { useEffect, useRef } from 'preact/hooks';
import type { Component } from '../../test/rig/discord/records.ts';
import type { Names } from '../markdown.ts';
import type { Captions } from '../preview/captions.ts';
import type { ShownMessage } from '../preview/protocol.ts';
import type { Act } from './connection.tsx';
import { Markdown } from './markdown.tsx';

/** By Discord's number for each. */
const BUTTON_STYLES: Record<number, string> = { 1: 'primary', 3: 'success', 4: 'danger' };

interface Props {
  message: ShownMessage;
  names: Names;
  captions: Captions;
  opensThread: boolean;
  isLinkedTo: boolean;
  act: Act;
  onDismiss: () => void;
}

export function Message({ message, names, captions, opensThread, isLinkedTo, act, onDismiss }: Props) {
  const { id, author, fromBot, content, files, components, notifies, ephemeral, silent } = message;
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isLinkedTo) element.current?.scrollIntoView({ block: 'center' });
  }, [isLinkedTo]);

  return (
    <article ref={element} class={notifies ? 'notifies' : ephemeral ? 'private' : undefined}>
      <div class={fromBot ? 'avatar bot' : 'avatar'}>{[...author][0]}</div>
      <div class="body">
        <div class="author">
          <b>{author}</b>
          <small>{notifies ? captions.notifies : ephemeral ? captions.private : silent && captions.silent}</small>
          {ephemeral && (
            <button type="button" class="dismiss" aria-label={captions.dismiss} onClick={onDismiss}>
              ✕
            </button>
          )}
        </div>
        <Markdown source={content} names={names} />
        {files.map(({ name, bytes }, index) => (
          <a key={name} class="attachment" href={`files/${id}/${index}`} target="_blank" rel="noreferrer">
            📎 {name} <small>{bytes < 1024 ? `${bytes} B` : `${Math.round(bytes / 1024)} KB`}</small>
          </a>
        ))}
        {components.map(({ components: row = [] }) => (
          <div key={row[0]?.custom_id} class="controls">
            {row.map((control) => (
              <Control key={control.custom_id} control={control} message={id} act={act} />
            ))}
          </div>
        ))}
        {opensThread && (
          <a class="thread" href={`#${id}`}>
            {captions.openThread}
          </a>
        )}
      </div>
    </article>
  );
}

function Control({ control, message, act }: { control: Component; message: string; act: Act }) {
  const { custom_id: customId = '', label, style = 0, disabled, placeholder, options } = control;
  if (!options) {
    const tap = () => act({ type: 'tap', message, customId });
    return (
      <button type="button" class={BUTTON_STYLES[style]} disabled={disabled} onClick={tap}>
        {label}
      </button>
    );
  }
  return (
    <select
      aria-label={placeholder}
      disabled={disabled}
      value={options.find((option) => option.default)?.value ?? ''}
      onChange={({ currentTarget: { value } }) => act({ type: 'select', message, value })}
    >
      <option value="" disabled>
        {placeholder}
      </option>
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.description ? `${option.label} · ${option.description}` : option.label}
        </option>
      ))}
    </select>
  );
}
