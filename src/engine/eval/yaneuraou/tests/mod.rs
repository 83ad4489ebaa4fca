mod evaluation;
mod loading;
mod plain;
