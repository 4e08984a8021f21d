import { useEffect, useRef, useState } from 'preact/hooks';
import type { Component, Modal } from '../../test/rig/discord/records.ts';
import type { Captions } from '../preview/captions.ts';
import { type Act, readUpload } from './connection.tsx';

/** Discord's numbers for these components, and its limit on a text input. */
const TEXT_INPUT = 4;
const FILE_UPLOAD = 19;
const TEXT_LENGTH = 4000;

interface Props {
  modal: Modal;
  captions: Captions;
  act: Act;
  onClose: () => void;
}

/** As in Discord, a form that could not be sent stays open with what was typed, and says why. */
export function Form({ modal, captions, act, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState<string>();
  const [isSending, setSending] = useState(false);
  useEffect(() => dialog.current?.showModal(), []);

  async function submit(form: HTMLFormElement) {
    setSending(true);
    const fields = new FormData(form);
    const picked = fields.getAll('files').filter((file): file is File => file instanceof File && file.name !== '');
    const files = await Promise.all(picked.map(readUpload));
    const reaction = await act({ type: 'submit', modal: modal.custom_id, text: String(fields.get('text')), files });
    if (!reaction.error) return onClose();
    setError(reaction.error);
    setSending(false);
  }

  return (
    <dialog ref={dialog} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget);
        }}
      >
        <h2>{modal.title}</h2>
        {error && <p role="alert">{error}</p>}
        {modal.components.map((field) => (
          <Field key={field.component?.custom_id} field={field} />
        ))}
        <div class="controls">
          <button type="button" onClick={onClose}>
            {captions.close}
          </button>
          <button type="submit" class="primary" disabled={isSending}>
            {captions.submit}
          </button>
        </div>
      </form>
    </dialog>
  );
}

/** A text input or a file upload, which are the fields that the stand-in can fill in. */
function Field({ field: { label, component } }: { field: Component }) {
  const { type, required = true, max_length = TEXT_LENGTH, placeholder, value } = component ?? { type: 0 };
  if (type !== TEXT_INPUT && type !== FILE_UPLOAD) return null;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the rule does not look inside a condition.
    <label>
      {label}
      {type === FILE_UPLOAD ? (
        <input type="file" name="files" multiple required={required} />
      ) : (
        <textarea name="text" rows={5} maxLength={max_length} defaultValue={value} {...{ required, placeholder }} />
      )}
    </label>
  );
}
