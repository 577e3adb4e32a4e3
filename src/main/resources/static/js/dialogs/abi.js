/** A field for an ABI, which is pasted or read from a file. The server reads it, in any of its forms. */

import { h } from '../dom.js';
import { button } from '../parts/widgets.js';
import { linesField } from './fields.js';
import { markRefused } from './refusals.js';

/** Far above any compiler's artifact, and below what would freeze the tab. */
const LARGEST_FILE_MB = 50;

/** @param {string} label @param {{name: string, value: unknown, hint: string, rows: number, placeholder?: string}} options */
export function abiField(label, { value, ...options }) {
  const { node, input, read } = linesField(label, { ...options, value: asText(value) });
  const picker = h('input', { type: 'file', hidden: true, 'aria-label': `${label} from a file`, onchange: load });
  node.classList.add('with-file');
  node.append(picker, button('From a file…', () => picker.click(), 'small'));

  async function load() {
    const [file] = picker.files ?? [];
    try {
      input.value = withoutBytecode(await textOf(file));
      input.dispatchEvent(new Event('input', { bubbles: true }));
    } catch (failure) {
      markRefused(node, { message: `${input.name} cannot be read from ${file.name}. ${failure instanceof Error ? failure.message : ''}` });
    }
    // So that the same file can be chosen again.
    picker.value = '';
  }

  return { node, input, read: () => read() && withoutBytecode(input.value.trim()) };
}

/** @param {unknown} abi */
function asText(abi) {
  const parts = [abi ?? []].flat();
  const readable = parts.every((part) => typeof part === 'string' && (parts.length === 1 || part.startsWith('event ')));
  return readable ? parts.join('\n') : JSON.stringify(abi, null, 1);
}

/** Windows PowerShell saves a command's output as UTF-16. @param {File} file */
async function textOf(file) {
  if (file.size > LARGEST_FILE_MB * 1e6) {
    throw new Error(`It is larger than ${LARGEST_FILE_MB} MB.`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = new Map([['255,254', 'utf-16le'], ['254,255', 'utf-16be']]).get(bytes.slice(0, 2).join()) ?? 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes('\0') || !text.trim()) {
    throw new Error('It holds no text.');
  }
  return text;
}

/** The rest of a compiler's artifact can be more than a request may hold. @param {string} text */
function withoutBytecode(text) {
  try {
    const { abi } = JSON.parse(text);
    return Array.isArray(abi) ? JSON.stringify(abi, null, 1) : text;
  } catch {
    return text;
  }
}
