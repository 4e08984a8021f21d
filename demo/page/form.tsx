import { useEffect, useRef, useState } from 'preact/hooks';
import type { Modal } from '../../test/rig/discord/records.ts';
import type { Captions } from '../preview/captions.ts';
import type { Act } from './connection.tsx';

interface Props {
  modal: Modal;
  captions: Captions;
  act: Act;
  onClose: () => void;
}

/** A modal's text input, which is the one field that the stand-in can fill in. */
export function Form({ modal, captions, act, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState('');
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} onClose={onClose}>
      <form method="dialog" onSubmit={() => act({ type: 'submit', modal: modal.custom_id, text })}>
        <h2>{modal.title}</h2>
        <label>
          {modal.components[0]?.label}
          <textarea required rows={5} value={text} onInput={({ currentTarget }) => setText(currentTarget.value)} />
        </label>
        <div class="controls">
          <button type="button" onClick={onClose}>
            {captions.close}
          </button>
          <button type="submit" class="primary">
            {captions.submit}
          </button>
        </div>
      </form>
    </dialog>
  );
}
