// One thing at a time. Keys that are typed meanwhile wait, so a fast typist loses none.

import { report } from "./connection.js";

let running = 0;
const waiting = [];

export const isIdle = () => !running;

export function whenIdle(task) {
  waiting.push(task);
  drain();
}

function drain() {
  while (!running && waiting.length) {
    const work = waiting.shift()();
    if (!(work instanceof Promise)) continue;
    running++;
    work.catch(fail).finally(() => {
      running--;
      drain();
    });
  }
}

function fail(error) {
  dropWaiting();
  report(error);
}

// After a failure, they were typed for a sentence that is not as the typist thought.
export function dropWaiting() {
  waiting.length = 0;
}
