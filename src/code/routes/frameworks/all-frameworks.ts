/** Every framework whose routes are found. Where two would take a variable for their router, the earlier one does. */
import type { Framework } from '../framework.ts';
import { aspNet } from './aspnet.ts';
import { chi } from './chi.ts';
import { django } from './django.ts';
import { echo } from './echo.ts';
import { express } from './express.ts';
import { fastApi } from './fastapi.ts';
import { fastify } from './fastify.ts';
import { flask } from './flask.ts';
import { gin } from './gin.ts';
import { jaxRs } from './jax-rs.ts';
import { laravel } from './laravel.ts';
import { nestJs } from './nestjs.ts';
import { netHttp } from './net-http.ts';
import { rails } from './rails.ts';
import { spring } from './spring.ts';
import { symfony } from './symfony.ts';

export const FRAMEWORKS: readonly Framework[] = [
  spring,
  jaxRs,
  nestJs,
  fastify,
  express,
  gin,
  echo,
  chi,
  netHttp,
  laravel,
  symfony,
  django,
  fastApi,
  flask,
  aspNet,
  rails,
];
