// Loads data ("parts") on demand. Each part is a script, because a page opened from a file may not fetch anything else.
/* exported loadPart, element, caseAddress */
"use strict";

const partRequests = new Map();
const partReceivers = new Map();

/** The script of each part calls this to deliver its data. */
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
    // If the script has delivered its part, the promise is already resolved and this has no effect.
    script.onload = script.onerror = () =>
      reject(new Error(`${source} could not be read. Was the whole directory copied?`));
    document.head.append(script);
  });
}

/**
 * Creates an element. Children that are strings become text, never markup.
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

