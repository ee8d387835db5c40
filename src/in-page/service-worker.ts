import { interceptCall } from './intercept.ts';

/**
 * A service worker would answer in the site's place, and outlive the page. So registering seems to succeed, and no
 * worker ever installs: a refusal would be an error in the page, and silence would hold up an app that waits for it.
 */
export function blockServiceWorkers(): void {
  // It exists only in a secure context.
  if (typeof ServiceWorkerContainer === 'undefined') return;
  interceptCall(ServiceWorkerContainer.prototype, 'register', async () => idleRegistration());
}

function idleRegistration(): EventTarget {
  const registration: EventTarget = Object.assign(new EventTarget(), {
    scope: `${location.origin}/`,
    installing: null,
    waiting: null,
    active: null,
    pushManager: { getSubscription: async () => null },
    update: async () => registration,
    unregister: async () => true,
  });
  return registration;
}
