import {readFile} from 'node:fs/promises';
import {dirname, resolve} from 'node:path';
import {unescape} from 'node:querystring';

import type {RequestHandler} from 'express';

const IMAGE = /\.(png|jpe?g|webp|avif)$/i;

/** The service needs no textures, so an import leaves them behind. This serves only those that a .gltf names. */
export async function textures(character: string): Promise<RequestHandler> {
  const text = /\.gltf$/i.test(character) ? new TextDecoder().decode(await readFile(character)) : '{}';
  const {images = []} = JSON.parse(text) as {images?: {uri?: string}[]};
  const filesByPath = new Map(images.flatMap(({uri = ''}) => {
    if (!IMAGE.test(uri)) return [];
    return [[new URL(uri, 'http://game/characters/').pathname, resolve(dirname(character), unescape(uri))]];
  }));
  return (request, response, next) => {
    const file = filesByPath.get(request.path);
    if (file) {
      response.sendFile(file, {dotfiles: 'allow'});
    } else {
      next();
    }
  };
}
