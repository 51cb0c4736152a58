// The data that pages do not hold themselves. A page that was opened from a file may load scripts, and nothing else.
/* exported loadPart, element, caseAddress */
"use strict";

const partRequests = new Map();
const partReceivers = new Map();

/** What the script of a part calls. */
window.gpuqualPart = (name, data) => partReceivers.get(name)(data);

/** @param {string} name @returns {Promise<any>} */
function loadPart(name) {
  if (!partRequests.has(name)) {
    const held = document.getElementById(`part-${name}`);
    partRequests.set(name, held ? Promise.resolve(JSON.parse(held.textContent)) : fetchPart(name));
  }
  return partRequests.get(name);
}

/** @param {string} name @returns {Promise<any>} */
function fetchPart(name) {
  return new Promise((resolve, reject) => {
    partReceivers.set(name, resolve);
    const source = `data/${name}.js`;
    const script = element("script", { src: `${source}?${document.body.dataset.edition}` });
    // Once the part has come, this changes nothing.
    script.onload = script.onerror = () =>
      reject(new Error(`${source} could not be read. Was the whole folder copied?`));
    document.head.append(script);
  });
}

/**
 * Strings among the children become text, and never markup.
 * @param {string} tag @param {object} properties @param {...(Node|string)} children @returns {HTMLElement}
 */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** @param {string} id @returns {string} */
function caseAddress(id) {
  return `#case=${encodeURIComponent(id).replace(/%2F/g, "/").replace(/%3D/g, "=")}`;
}

