// The sliders and the checkbox that describe the agent.

import type { BakeOptions } from '@cranberry-forge/wayfinder/bake';
import { element } from '../shared/page.js';

export interface Settings {
  agentRadius: number;
  agentHeight: number;
  maxClimb: number;
  maxSlope: number;
  links: boolean;
}

function control(name: string): HTMLInputElement {
  return element(`[name=${name}]`);
}

export function chosenSettings(): Settings {
  return {
    agentRadius: control('agentRadius').valueAsNumber,
    agentHeight: control('agentHeight').valueAsNumber,
    maxClimb: control('maxClimb').valueAsNumber,
    maxSlope: control('maxSlope').valueAsNumber,
    links: control('links').checked,
  };
}

export function labelSliders(): void {
  for (const slider of document.querySelectorAll<HTMLInputElement>('[type=range]')) {
    (slider.previousElementSibling as Element).textContent = slider.value + slider.dataset.unit;
  }
}

export function showSettings({ links, ...sliders }: Settings): void {
  for (const [name, value] of Object.entries(sliders)) control(name).valueAsNumber = value;
  control('links').checked = links;
  labelSliders();
}

export function bakeOptions({ links, ...agent }: Settings): BakeOptions {
  return links ? { ...agent, links: { maxDrop: 3, maxJump: 2.5, spacing: 2 } } : agent;
}
