/** Names for tests, which must differ within a file. */
'use strict';

/** Between the name of a test and the title of its subtest. */
const SEPARATOR = ' › ';

/** @returns {(title: string) => string} Gives the second test with a title "title (2)", and so on. */
function namer() {
  /** @type {Map<string, number>} */
  const counts = new Map([['', 1]]);
  return (title) => {
    const count = (counts.get(title) ?? 0) + 1;
    counts.set(title, count);
    return count === 1 ? title : `${title} (${count})`;
  };
}

module.exports = { SEPARATOR, namer };
