import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Reaction } from '../preview/protocol.ts';
import { Composer } from './composer.tsx';
import { type Act, ENDED, post, useSnapshot } from './connection.tsx';
import { Form } from './form.tsx';
import { Message } from './message.tsx';

function App() {
  const { snapshot, hasEnded } = useSnapshot();
  const place = usePlace();
  const [{ modal, error }, setReaction] = useState<Reaction>({});
  if (!snapshot) return null;

  const { names, captions, threadIds, channelId, messages } = snapshot;
  const channel = place.channel in names ? place.channel : channelId;
  const act: Act = async (action) => {
    const reaction = await post(action);
    setReaction(reaction);
    return reaction;
  };
  return (
    <>
      <header>
        {channel !== channelId && (
          <a href={`#${channelId}`} aria-label="Back to the channel">
            ←
          </a>
        )}
        <h1>{channel === channelId ? `# ${names[channel]}` : names[channel]}</h1>
        <small>{captions.preview}</small>
      </header>
      <main key={channel}>
        <div>
          {messages
            .filter((message) => message.channelId === channel)
            .map((message) => (
              <Message
                key={message.id}
                message={message}
                names={names}
                captions={captions}
                opensThread={threadIds.includes(message.id)}
                isLinkedTo={message.id === place.message}
                act={act}
              />
            ))}
        </div>
      </main>
      {(hasEnded || error) && <p role="alert">{hasEnded ? ENDED : error}</p>}
      <Composer channel={channel} hint={channel === channelId ? captions.inChannel : captions.inThread} act={act} />
      {modal && <Form modal={modal} captions={captions} act={act} onClose={() => setReaction({})} />}
    </>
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
