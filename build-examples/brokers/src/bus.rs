//! The exchange and the queues. Everything that is particular to RabbitMQ is here.

use event_contracts::wire::Record;
use lapin::options::{BasicPublishOptions, ExchangeDeclareOptions, QueueDeclareOptions};
use lapin::types::FieldTable;
use lapin::{Acker, Channel, Confirmation, Connection, ExchangeKind};

use crate::Result;

const EXCHANGE: &str = "saga";
pub const LEDGER: &str = "saga.ledger";
pub const PARKED: &str = "saga.parked";
pub const DEAD_LETTERS: &str = "saga.dead-letters";

pub struct Bus {
    channel: Channel,
    _connection: Connection,
}

impl Bus {
    /// What it declares goes away with the connection. A real service would make it durable.
    pub async fn connect(url: &str) -> Result<Self> {
        let connection = Connection::connect(url, Default::default()).await?;
        let channel = connection.create_channel().await?;
        channel.confirm_select(Default::default()).await?;
        let temporary = ExchangeDeclareOptions { auto_delete: true, ..Default::default() };
        channel.exchange_declare(EXCHANGE.into(), ExchangeKind::Topic, temporary, FieldTable::default()).await?;
        for (queue, binding) in [(LEDGER, "transfers.transfer.*"), (PARKED, PARKED), (DEAD_LETTERS, DEAD_LETTERS)] {
            let exclusive = QueueDeclareOptions { exclusive: true, ..Default::default() };
            channel.queue_declare(queue.into(), exclusive, FieldTable::default()).await?;
            channel
                .queue_bind(queue.into(), EXCHANGE.into(), binding.into(), Default::default(), FieldTable::default())
                .await?;
        }
        Ok(Self { channel, _connection: connection })
    }

    /// Returns once a queue has the record, so that the message that caused it may be acknowledged.
    pub async fn publish(&self, record: &Record) -> Result {
        let message = record.to_amqp()?;
        let mandatory = BasicPublishOptions { mandatory: true, ..Default::default() };
        let sent = self.channel.basic_publish(
            EXCHANGE.into(),
            message.routing_key,
            mandatory,
            message.body,
            message.properties,
        );
        match sent.await?.await? {
            Confirmation::Ack(None) => Ok(()),
            _ => Err(format!("no queue took {record:?}").into()),
        }
    }

    /// `None` once the queue is empty, which ends this example. A real service would use `basic_consume`.
    pub async fn next(&self, queue: &str) -> Result<Option<(Record, Acker)>> {
        let message = self.channel.basic_get(queue.into(), Default::default()).await?;
        Ok(message.map(|message| (Record::from_amqp(&message.delivery), message.delivery.acker)))
    }
}
