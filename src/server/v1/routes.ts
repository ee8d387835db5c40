import type { Hono } from 'hono';
import { z } from 'zod';
import type { Service } from '../../service/service.ts';
import { jobOperations } from './job-operations.ts';
import { openApiDocument } from './openapi.ts';
import { type Operation, operation, routesOf } from './operation.ts';
import { runOperations } from './run-operations.ts';

/** The jobs API. docs/service.md describes it. */
export function v1Routes(service: Service): Hono {
  const operations: Operation[] = [
    ...jobOperations(service),
    ...runOperations(service),
    operation(
      { id: 'getOpenApi', method: 'get', path: '/openapi.json', summary: 'This document', answer: z.looseObject({}) },
      () => openApiDocument(operations),
    ),
  ];
  return routesOf(operations);
}
