/** Words that carry a sentence rather than its subject. Technical text has few of some, so rarity would overrate them. */

export const FUNCTION_WORDS = new Set(
  `a an the i me my mine we us our you your it its they them their he she this that these those there here
   am is are was were be been being do does did doing done have has had having can could may might must shall should
   will would s t m d ll ve re don doesn didn isn aren wasn won couldn shouldn cannot
   how what which who whom whose why where when whether of to in on at by for with from into onto as about
   and or but if so than then also just please`.split(/\s+/),
);

export const EVERYDAY_WORDS = new Set(
  `want wants need needs like way ways possible able allowed happen happens thing things something anything someone
   somewhere really actually still already even ever instead rather quite very too much many more most some any each
   every other another such same own one two not no only all both either while until because though although without
   within through over under between during again back up down out off get gets got getting make makes made making
   use uses used using work works working go goes going come comes give gives take takes put puts keep keeps let lets
   know see look tell say says try trying find mean means particular certain specific several few myself itself
   implementation implemented internals internally handling logic`.split(/\s+/),
);
