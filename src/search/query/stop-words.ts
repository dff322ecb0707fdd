/** Words that carry a sentence rather than its subject. Code has few of them, so IDF would overrate them. */
export const STOP_WORDS = new Set(
  `a an the i me my mine we us our you your it its they them their he she this that these those there here
   am is are was were be been being do does did doing done have has had having can could may might must shall should
   will would s t m d ll ve re don doesn didn isn aren wasn won couldn shouldn cannot
   how what which who whom whose why where when whether of to in on at by for with from into onto as about
   and or but if so than then also just please`.split(/\s+/),
);
