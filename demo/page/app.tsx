import { type ComponentChildren, render } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Modal } from '../../test/rig/discord/records.ts';
import { Composer } from './composer.tsx';
import { type Act, post, useSnapshot } from './connection.tsx';
import { Form } from './form.tsx';
import { Message } from './message.tsx';

function App() {
  const { snapshot, hasEnded } = useSnapshot();
  const place = usePlace();
  const [modal, setModal] = useState<Modal>();
  const [error, setError] = useState<string>();
  const [dismissed, setDismissed] = useState<string[]>([]);
  if (!snapshot) return null;

  const { names, captions, threadIds, channelId, messages } = snapshot;
  const channel = place.channel in names ? place.channel : channelId;
  const here = messages.filter((message) => message.channelId === channel);
  const send: Act = (action) => post(action, captions.ended);
  const act: Act = async (action) => {
    const reaction = await send(action);
    if (reaction.modal) setModal(reaction.modal);
    setError(reaction.error);
    return reaction;
  };
  return (
    <>
      <header>
        {channel !== channelId && (
          <a href={`#${channelId}`} aria-label={captions.back}>
            ←
          </a>
        )}
        <h1>{channel === channelId ? `# ${names[channel]}` : names[channel]}</h1>
        <small>{captions.preview}</small>
      </header>
      <Scroller key={channel} latestOwn={here.findLast(({ fromBot, ephemeral }) => !fromBot || ephemeral)?.id}>
        {here
          .filter(({ id }) => !dismissed.includes(id))
          .map((message) => (
            <Message
              key={message.id}
              message={message}
              names={names}
              captions={captions}
              opensThread={threadIds.includes(message.id)}
              isLinkedTo={message.id === place.message}
              act={act}
              onDismiss={() => setDismissed([...dismissed, message.id])}
            />
          ))}
      </Scroller>
      {(hasEnded || error) && <p role="alert">{hasEnded ? captions.ended : error}</p>}
      <Composer
        channel={channel}
        hint={channel === channelId ? captions.inChannel : captions.inThread}
        captions={captions}
        act={act}
      />
      {modal && <Form modal={modal} captions={captions} act={send} onClose={() => setModal(undefined)} />}
    </>
  );
}

/** Jumps to the end when the visitor writes or is answered. Other news leaves them where they are reading. */
function Scroller({ latestOwn, children }: { latestOwn: string | undefined; children: ComponentChildren }) {
  const main = useRef<HTMLElement>(null);
  const atOpening = useRef(latestOwn);
  useEffect(() => {
    // The column is reversed, so zero is its end.
    if (latestOwn !== atOpening.current) main.current?.scrollTo({ top: 0 });
  }, [latestOwn]);
  return (
    <main ref={main}>
      <div>{children}</div>
    </main>
  );
}

/** The address ends in `#channel` or `#channel/message`, so that links and the back button work. */
function usePlace() {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener('hashchange', () => setHash(location.hash)), []);
  const [channel = '', message] = hash.slice(1).split('/');
  return { channel, message };
}

render(<App />, document.body);
