/**
 * The audit trail names an operation as the protocol does, and most have a spelling in each version of the API.
 * The first pattern that fits names it for people.
 * @type {[RegExp, import('../../core/i18n.js').TextKey][]}
 */
const OPERATIONS = [
  [/^login$/, 'operation.login'],
  [/^create the first administrator$/, 'operation.createUser'],
  [/^admin reset-password$/, 'users.changePassword'],
  [/^POST .*(config\/import|\?import)$/, 'operation.import'],
  [/^POST .*(config\/clone|\?clone)$/, 'operation.clone'],
  [/^POST .*gray\/promote$/, 'gray.promote'],
  [/^DELETE .*(config\/gray|[/?]beta)$/, 'gray.stop'],
  [/^POST .*history\/restore$/, 'operation.restore'],
  [/^POST .*cs\/configs?$|^ConfigPublishRequest$/, 'operation.publish'],
  [/^DELETE .*cs\/configs?(\/batch|\?delType)?$|^ConfigRemoveRequest$/, 'operation.deleteConfig'],
  [/^POST .*ns\/instance$/, 'instances.add'],
  [/^DELETE .*ns\/instance$/, 'instances.remove'],
  [/^DELETE .*instance\/override$/, 'instances.reset'],
  [/ns\/instance/, 'operation.override'],
  [/^POST .*ns\/service$/, 'operation.createService'],
  [/^DELETE .*ns\/service$/, 'operation.deleteService'],
  [/^PUT .*ns\/(service|cluster)$/, 'operation.changeService'],
  [/^POST .*namespaces?$/, 'operation.createNamespace'],
  [/^PUT .*namespaces?$/, 'operation.changeNamespace'],
  [/^DELETE .*namespaces?$/, 'operation.deleteNamespace'],
  [/^POST .*auth\/users?$/, 'operation.createUser'],
  [/^PUT .*auth\/users?$/, 'users.changePassword'],
  [/^DELETE .*auth\/users?$/, 'operation.deleteUser'],
  [/^POST .*auth\/roles?$/, 'users.assign'],
  [/^DELETE .*auth\/roles?$/, 'operation.removeRole'],
  [/^POST .*auth\/permissions?$/, 'roles.grant'],
  [/^DELETE .*auth\/permissions?$/, 'roles.revoke'],
];

/** @param {string} operation */
export function labelOf(operation) {
  return OPERATIONS.find(([pattern]) => pattern.test(operation))?.[1];
}
