// Inside the graph's panel: draws what the extension sends, and tells it of clicks.
'use strict';

/* global acquireVsCodeApi, document, DOMParser, window */

const extension = acquireVsCodeApi();

const HINT = 'Choose a dashed branch to get tests that take it.';

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} text
 */
const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/**
 * @param {Element} shape
 * @param {string} label
 * @param {object} message
 */
function makeButton(shape, label, message) {
  shape.setAttribute('role', 'button');
  shape.setAttribute('tabindex', '0');
  shape.setAttribute('aria-label', label);
  shape.addEventListener('click', () => extension.postMessage(message));
  shape.addEventListener('keydown', (event) => {
    if (/** @type {KeyboardEvent} */ (event).key === 'Enter') extension.postMessage(message);
  });
}

/** @param {string} svg */
function drawGraph(svg) {
  const picture = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
  const uncovered = picture.querySelectorAll('.branch.uncovered');
  for (const node of picture.querySelectorAll('.node')) {
    const line = Number(node.id.split(':')[1]);
    if (line > 0) makeButton(node, `Go to line ${line}`, { line });
  }
  for (const edge of uncovered) {
    // A thin line is hard to hit, so a wide and invisible copy lies under it.
    const line = /** @type {Element} */ (edge.querySelector('path'));
    const reach = /** @type {Element} */ (line.cloneNode());
    reach.setAttribute('class', 'reach');
    line.before(reach);
    makeButton(edge, `Find tests for ${edge.id}`, { amplify: edge.id });
  }
  part('graph').replaceChildren(picture);
  picture.querySelector('.node.new')?.scrollIntoView({ block: 'nearest' });
  if (part('tests').childElementCount === 0) {
    part('note').textContent = uncovered.length > 0 ? HINT : 'The tests take every branch.';
  }
}

/** @param {{id: string, file: string, code: string}} test */
function offer({ id, file, code }) {
  const card = element('section', '');
  const button = element('button', `Add to ${file}`);
  button.addEventListener('click', () => extension.postMessage({ add: id }));
  card.addEventListener('mouseenter', () => extension.postMessage({ preview: id }));
  card.append(element('pre', code), button);
  return card;
}

window.addEventListener('message', ({ data: { note, tests, svg } }) => {
  if (note !== undefined) part('note').textContent = note;
  if (tests) part('tests').replaceChildren(...tests.map(offer));
  if (svg) drawGraph(svg);
});
extension.postMessage({});
