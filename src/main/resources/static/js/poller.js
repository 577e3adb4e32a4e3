/** Repeats the page's refresh while the tab is visible, never twice at once. */

const PAUSE_MS = 2000;
/** A slow server, or a page of many jobs, is asked for at most a quarter of the time. */
const PAUSE_PER_BUSY_MS = 3;
const LONGEST_PAUSE_MS = 10_000;

/** @type {(signal: AbortSignal) => Promise<void>} */
let task = async () => {};
let round = new AbortController();
let timer = 0;

/** @param {typeof task} refreshPage must show nothing once its signal is aborted: a later round has begun */
export function poll(refreshPage) {
  task = refreshPage;
  document.addEventListener('visibilitychange', refresh);
  void refresh();
}

/** Begins a round now, in place of any that is under way. */
export async function refresh() {
  clearTimeout(timer);
  round.abort();
  if (document.hidden) {
    return;
  }
  round = new AbortController();
  const { signal } = round;
  const began = performance.now();
  try {
    await task(signal);
  } finally {
    if (!signal.aborted) {
      const pause = Math.max(PAUSE_MS, PAUSE_PER_BUSY_MS * (performance.now() - began));
      timer = setTimeout(refresh, Math.min(pause, LONGEST_PAUSE_MS));
    }
  }
}
