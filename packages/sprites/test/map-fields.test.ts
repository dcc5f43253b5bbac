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
