// Python has no thread here with which to stop an endless loop. But it looks for a signal in this
// buffer as it runs, and gets one when a call has lasted long: see `scheduler/stalls.py`.

const SIGUSR1 = 10, SIGALRM = 14, ALARM_MS = 500, FROZEN_MS = 30_000;
let alarmAt = Infinity, alarmsLeft = Infinity;
export const signals = {
  get 0() {
    if (Date.now() < alarmAt) return 0;
    alarmAt = Date.now() + ALARM_MS;
    return --alarmsLeft ? SIGALRM : SIGUSR1;
  },
  set 0(_) {},
};

/** Make a call into Python, which is stopped if it lasts `mostMs`. */
export function guarded(call, mostMs = FROZEN_MS) {
  [alarmAt, alarmsLeft] = [Date.now() + ALARM_MS, mostMs / ALARM_MS];
  try {
    return call();
  } finally {
    alarmAt = Infinity;
  }
}
