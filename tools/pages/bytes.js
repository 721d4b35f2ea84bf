// Reading a page's data.
/* exported decodeBytes */
'use strict';

/** @param {string | undefined} base64 A `bytes` field of protobuf JSON. */
function decodeBytes(base64) {
  const text = atob(base64 ?? '');
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}
