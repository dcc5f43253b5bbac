import { expect, test } from 'vitest';
import { ground, useMaps } from './support/maps.js';

const open = useMaps();

test('a layer has the look and the class that Tiled gave it', async () => {
  const look = { visible: false, opacity: 0.25, tintcolor: '#00ff00', mode: 'add', class: 'floor' };
  const layer = (await open({ layers: [ground(2, 2, look)] })).getLayer('ground');
  expect(layer).toMatchObject({
    visible: false,
    opacity: 0.25,
    tint: [0, 1, 0, 1],
    blendMode: 'additive',
    type: 'floor',
  });
});

test('a name finds the first layer of the kind that is asked for', async () => {
  const layers = [
    { type: 'objectgroup', name: 'ground', class: 'things' },
    ground(2, 2, { class: 'first' }),
    ground(2, 2, { class: 'second' }),
  ];
  const map = await open({ layers });
  expect([map.getLayer('ground').type, map.getTileLayer('ground').type]).toEqual(['things', 'first']);
});

async function objectFrom(xml) {
  const layers = [{ type: 'objectgroup', objects: [{ template: 'a.tx' }] }];
  return (await open({ layers }, { 'a.tx': `<template>${xml}</template>` })).objects[0];
}

test('an object that is hidden in XML is not visible', async () => {
  expect((await objectFrom('<object visible="0"/>')).visible).toBe(false);
  expect((await objectFrom('<object visible="1"/>')).visible).toBe(true);
});

test('lines in XML end in a line feed, also when it was saved on Windows', async () => {
  const properties = '<property name="note">one\r\ntwo</property><property name="kept" value="a&#13;b"/>';
  const object = await objectFrom(`<object><properties>${properties}</properties><text>up\r\ndown</text></object>`);
  expect([object.text, object.properties]).toEqual(['up\ndown', { note: 'one\ntwo', kept: 'a\rb' }]);
});

test("a layer's data wins over its chunks", async () => {
  const chunks = [{ x: 16, y: 0, width: 1, height: 1, data: [1] }];
  const layer = (await open({ layers: [ground(2, 2, { chunks })] })).getTileLayer('ground');
  expect([layer.firstColumn, layer.columns]).toEqual([0, 2]);
});

test('what has no member of its own is among the fields', async () => {
  const properties = [{ name: 'mood', type: 'string', propertytype: 'Mood', value: 'calm' }];
  const own = { id: 7, locked: true, mode: 'overlay', color: '#ff0000', properties };
  const ofMap = { compressionlevel: 3, nextlayerid: 8, nextobjectid: 2, tiledversion: '1.12.2', version: '1.10' };
  const map = await open({ ...ofMap, layers: [{ type: 'objectgroup', name: 'things', ...own }] });
  expect(map.fields).toMatchObject(ofMap);
  expect(map.getLayer('things').fields).toMatchObject(own);
});
