import { useEffect, useState } from 'preact/hooks';
import type { Action, Reaction, Snapshot } from '../preview/protocol.ts';

export const ENDED = 'The demo has ended. Run npm run demo to start another.';

export type Act = (action: Action) => Promise<Reaction>;

export const post: Act = (action) =>
  fetch('actions', { method: 'POST', body: JSON.stringify(action) })
    .then((response) => response.json())
    .catch(() => ({ error: ENDED }));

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
