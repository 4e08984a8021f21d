import { useEffect, useState } from 'preact/hooks';
import type { Action, Reaction, Snapshot, Upload } from '../preview/protocol.ts';

export type Act = (action: Action) => Promise<Reaction>;

/** `ended` is the error to give once the server is gone. */
export const post = (action: Action, ended: string): Promise<Reaction> =>
  fetch('actions', { method: 'POST', body: JSON.stringify(action) })
    .then((response) => response.json())
    .catch(() => ({ error: ended }));

export function useSnapshot() {
  const [snapshot, setSnapshot] = useState<Snapshot>();
  const [hasEnded, setEnded] = useState(false);
  useEffect(() => {
    const events = new EventSource('events');
    events.onmessage = ({ data }) => setSnapshot(JSON.parse(data));
    events.onopen = () => setEnded(false);
    events.onerror = () => setEnded(true);
    return () => events.close();
  }, []);
  return { snapshot, hasEnded };
}

export async function readUpload(file: File): Promise<Upload> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) };
}
